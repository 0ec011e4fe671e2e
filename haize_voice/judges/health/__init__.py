"""The health checks. To add one, define a `HealthCheck` in a new file here and list it in model/health.py."""
