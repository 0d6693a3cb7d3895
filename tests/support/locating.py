"""Measuring proposed points, and photos to propose them in."""

import math

import cv2
import numpy as np

from analyst_app.faces.detection.subject import FACE_WIDTH


def eye_error(found, truth):
    """The worse eye's error over the eye distance."""
    pairs = ((found.right_eye, truth.right_eye), (found.left_eye, truth.left_eye))
    return max(math.dist(*pair) for pair in pairs) / truth.eye_distance


def in_large_photo(pixels, landmarks, face_width, size=(6000, 4000)):
    """(photo, landmarks): a portrait resized to this face width, on a plain wall."""
    zoom = face_width / (FACE_WIDTH * landmarks.eye_distance)
    shrink = min(zoom, 1)
    pixels = cv2.resize(pixels, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    landmarks = landmarks.moved(shrink, ((shrink - 1) / 2,) * 2)
    grow = zoom / shrink
    x, y = (np.multiply(size, 0.45) - grow * np.array(landmarks.eye_centre)).round().tolist()
    matrix = np.array([[grow, 0, x], [0, grow, y]])
    photo = cv2.warpAffine(pixels, matrix, size, borderValue=(150, 150, 150))
    return photo, landmarks.moved(grow, (x, y))
