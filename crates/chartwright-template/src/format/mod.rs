//! Values as text, the way Go prints them.
