"""Who is who: the rule that files each record under a person, and the analyst's corrections."""
