"""A gallery on a PostgreSQL server. Only `address` may be imported without the driver."""
