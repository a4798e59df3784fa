//! The logic of conditions that may differ between installs, or not be known at all.

/// What a value comes to in a condition.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Truth {
    Known(bool),
    /// On a default install.
    Likely(bool),
    Unknown,
}

impl Truth {
    pub fn by_default(self) -> Option<bool> {
        match self {
            Self::Known(holds) | Self::Likely(holds) => Some(holds),
            Self::Unknown => None,
        }
    }

    pub fn uncertain(by_default: Option<bool>) -> Self {
        by_default.map_or(Self::Unknown, Self::Likely)
    }

    pub fn not(self) -> Self {
        match self {
            Self::Known(holds) => Self::Known(!holds),
            Self::Likely(holds) => Self::Likely(!holds),
            Self::Unknown => Self::Unknown,
        }
    }

    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Known(false), _) | (_, Self::Known(false)) => Self::Known(false),
            (Self::Known(true), truth) | (truth, Self::Known(true)) => truth,
            (Self::Likely(false), _) | (_, Self::Likely(false)) => Self::Likely(false),
            (Self::Likely(true), truth) | (truth, Self::Likely(true)) => truth,
            _ => Self::Unknown,
        }
    }

    pub fn or(self, other: Self) -> Self {
        self.not().and(other.not()).not()
    }
}
