//! Go's template language, its values and Helm's functions.
