"""Metrics, gold data and calibration."""
