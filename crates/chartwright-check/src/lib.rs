//! Finds what Kubernetes will refuse or leave pending in a chart, and the line to blame.
