"""What is kept on disk: galleries, cases, audit logs and models."""
