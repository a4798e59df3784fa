//! Labels and facts to metrics. Nothing here knows an extractor.
