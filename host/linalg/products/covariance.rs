//! Covariance and correlation.
