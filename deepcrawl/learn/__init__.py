"""Features and estimators. Only training imports scikit-learn."""
