//! The kinds of declarations, and of the uses that join them.

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Inheritance {
    Extends,
    Implements,
    /// A PHP trait.
    Mixes,
}

impl Inheritance {
    pub fn edge_type(self) -> EdgeType {
        match self {
            Self::Implements => EdgeType::Implements,
            Self::Extends | Self::Mixes => EdgeType::Extends,
        }
    }
}

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::FromRepr,
    strum::IntoStaticStr,
    strum::VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum SymbolKind {
    Class,
    Interface,
    Trait,
    Struct,
    Enum,
    /// A type alias, or a Go type that is neither struct nor interface.
    Type,
    Function,
    Method,
    Property,
    Field,
    Constant,
    Variable,
    Namespace,
    Module,
}

impl SymbolKind {
    /// Whether a symbol of this kind has instances.
    pub fn is_type(self) -> bool {
        use SymbolKind::{Class, Enum, Interface, Struct, Trait, Type};
        matches!(self, Class | Interface | Trait | Struct | Enum | Type)
    }

    pub fn is_function(self) -> bool {
        matches!(self, Self::Function | Self::Method)
    }

    pub fn holds_value(self) -> bool {
        matches!(self, Self::Property | Self::Field | Self::Constant | Self::Variable)
    }
}

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    strum::Display,
    strum::EnumString,
    strum::FromRepr,
    strum::IntoStaticStr,
    strum::VariantNames,
    strum::VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum EdgeType {
    Import,
    Require,
    Extends,
    Implements,
    Call,
    Instantiation,
    ParamType,
    ReturnType,
    Http,
    Route,
    Render,
    Navigate,
    Middleware,
    Relation,
    Dispatch,
    Notify,
    Binding,
    /// A use that is no other edge.
    Reference,
}
