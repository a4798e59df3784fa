//! Small apps and the edges that they give.
