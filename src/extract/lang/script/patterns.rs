//! Lowers what stands left of `=`: the patterns that declare names, and the targets of assignments.

use oxc_ast::ast::{self, Expression as E};
use oxc_span::GetSpan;

use super::{lower::Lowering, *};

impl<'a> Lowering<'a> {
    /// Lowers a pattern and declares its names.
    pub fn pattern(&mut self, pattern: &'a ast::BindingPattern<'a>) -> NodeId {
        self.nested(pattern.span(), |this| {
            let node = match pattern {
                ast::BindingPattern::BindingIdentifier(identifier) => {
                    let binding = this.binding_of(identifier);
                    this.declare(binding, Origin::Given);
                    Node::Local(binding)
                }
                ast::BindingPattern::AssignmentPattern(both) => {
                    let target = this.pattern(&both.left);
                    return this.with_default(target, Some(&both.right));
                }
                ast::BindingPattern::ObjectPattern(object) => Node::Object(this.collect(|this| {
                    for property in &object.properties {
                        let (key, value) = (this.key(&property.key), this.pattern(&property.value));
                        let property = this.property(key, value);
                        this.push(property);
                    }
                    this.push_rest(object.rest.as_deref());
                })),
                ast::BindingPattern::ArrayPattern(array) => Node::Array(this.collect(|this| {
                    for element in &array.elements {
                        let element = element.as_ref().map(|element| this.pattern(element));
                        this.push(element.unwrap_or_default());
                    }
                    this.push_rest(array.rest.as_deref());
                })),
            };
            this.add(pattern.span(), node)
        })
    }

    pub(super) fn push_rest(&mut self, rest: Option<&'a ast::BindingRestElement<'a>>) {
        if let Some(rest) = rest {
            let target = self.pattern(&rest.argument);
            let node = self.add(rest.span, Node::Spread(target));
            self.push(node);
        }
    }

    pub(super) fn simple_target(&mut self, target: &'a ast::SimpleAssignmentTarget<'a>) -> NodeId {
        if let ast::SimpleAssignmentTarget::AssignmentTargetIdentifier(identifier) = target {
            return self.reference(identifier);
        }
        match target.as_member_expression() {
            Some(member) => self.member(member),
            None => self.optional(target.get_expression()),
        }
    }

    pub fn target(&mut self, target: &'a ast::AssignmentTarget<'a>) -> NodeId {
        self.nested(target.span(), |this| {
            let node = match target {
                ast::AssignmentTarget::ArrayAssignmentTarget(array) => {
                    Node::Array(this.collect(|this| {
                        for element in &array.elements {
                            let element = element.as_ref().map(|it| this.target_with_default(it));
                            this.push(element.unwrap_or_default());
                        }
                        this.push_rest_target(array.rest.as_deref());
                    }))
                }
                ast::AssignmentTarget::ObjectAssignmentTarget(object) => {
                    Node::Object(this.collect(|this| {
                        for property in &object.properties {
                            let property = this.target_property(property);
                            this.push(property);
                        }
                        this.push_rest_target(object.rest.as_deref());
                    }))
                }
                simple => return this.simple_target(simple.to_simple_assignment_target()),
            };
            this.add(target.span(), node)
        })
    }

    fn push_rest_target(&mut self, rest: Option<&'a ast::AssignmentTargetRest<'a>>) {
        if let Some(rest) = rest {
            let target = self.target(&rest.target);
            let node = self.add(rest.span, Node::Spread(target));
            self.push(node);
        }
    }

    fn target_property(&mut self, property: &'a ast::AssignmentTargetProperty<'a>) -> NodeId {
        let (key, value) = match property {
            ast::AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(short) => {
                let key = self.string(short.span, short.binding.name.as_str());
                let target = self.reference(&short.binding);
                (key, self.with_default(target, short.init.as_ref()))
            }
            ast::AssignmentTargetProperty::AssignmentTargetPropertyProperty(long) => {
                (self.key(&long.name), self.target_with_default(&long.binding))
            }
        };
        self.property(key, value)
    }

    fn target_with_default(&mut self, target: &'a ast::AssignmentTargetMaybeDefault<'a>) -> NodeId {
        match target {
            ast::AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(both) => {
                let target = self.target(&both.binding);
                self.with_default(target, Some(&both.init))
            }
            plain => self.target(plain.to_assignment_target()),
        }
    }

    pub fn with_default(&mut self, target: NodeId, default: Option<&'a E<'a>>) -> NodeId {
        let Some(default) = default else { return target };
        let value = self.expression(default);
        self.add(default.span(), Node::Default { target, value })
    }
}
