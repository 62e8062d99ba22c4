//! Resolves the names in an expression.

use super::{Arg, Node, PathId, Program, Query, Source, TARGET, canonical, reserved_default};
use crate::bundle::{BinaryOp, DefParam, Expr, Prereq};
use crate::runtime::{QuestStatus, Value};

/// How deeply an expression may nest.
const MAX_EXPRESSION_DEPTH: usize = 256;

/// What some expressions read.
#[derive(Default)]
pub struct Reads {
    pub sources: Vec<Source>,
    /// The families that they index, and so may read any member of.
    pub families: Vec<Box<str>>,
}

/// Resolves expressions against a program, noting what they read.
pub struct Compiler<'a> {
    program: &'a Program,
    params: &'a [DefParam],
    depth: usize,
    pub reads: Reads,
}

impl<'a> Compiler<'a> {
    pub fn new(program: &'a Program, params: &'a [DefParam]) -> Self {
        Self {
            program,
            params,
            depth: 0,
            reads: Reads::default(),
        }
    }

    pub fn compile(&mut self, expr: &Expr) -> Result<Node, String> {
        self.deeper(|compiler| compiler.node(expr))
    }

    /// The read of a path, which may be indexed by `occasion.target`.
    pub fn path(&mut self, name: &str) -> Node {
        let name = canonical(name);
        if name == TARGET {
            return Node::Target;
        }
        if let Some(family) = name
            .strip_suffix(TARGET)
            .and_then(|rest| rest.strip_suffix('.'))
        {
            return Node::Member(self.family(family), Box::new(Node::Target));
        }
        match (self.read(&name), reserved_default(&name)) {
            (Some(path), _) => Node::Path(path),
            (None, Some(value)) => Node::Constant(value),
            (None, None) => Node::Undecided(format!("state path `{name}` has no value").into()),
        }
    }

    fn deeper(
        &mut self,
        compile: impl FnOnce(&mut Self) -> Result<Node, String>,
    ) -> Result<Node, String> {
        if self.depth >= MAX_EXPRESSION_DEPTH {
            return Err(format!(
                "an expression nests more than {MAX_EXPRESSION_DEPTH} deep"
            ));
        }

        self.depth += 1;
        let node = compile(self);
        self.depth -= 1;
        node
    }

    fn node(&mut self, expr: &Expr) -> Result<Node, String> {
        Ok(match expr {
            Expr::Int(value) => Node::Constant(Value::Int(*value)),
            Expr::Double(value) => Node::Constant(Value::Double(*value)),
            Expr::Bool(value) => Node::Constant(Value::Bool(*value)),
            Expr::String(value) => Node::Constant(Value::Str(value.clone())),
            Expr::List(_) => Node::Constant(Value::Error("a list is not a value".into())),
            Expr::Path(name) => self.path(name),
            Expr::Has(name) => self.has(&canonical(name)),
            Expr::Index(subject, key) => self.index(subject, key)?,
            Expr::Binary(BinaryOp::In, item, within) => self.membership(item, within)?,
            Expr::Not(operand) => Node::Not(self.boxed(operand)?),
            Expr::Negate(operand) => Node::Negate(self.boxed(operand)?),
            Expr::Binary(op, left, right) => {
                Node::Binary(*op, Box::new([self.compile(left)?, self.compile(right)?]))
            }
            Expr::Conditional(test, then, otherwise) => Node::Conditional(Box::new([
                self.compile(test)?,
                self.compile(then)?,
                self.compile(otherwise)?,
            ])),
            Expr::Call(name, args) => self.call(name, args)?,
            Expr::Param(name) => {
                let index = self.params.iter().position(|param| param.name == *name);
                Node::Argument(
                    index.ok_or_else(|| format!("`{name}` is a parameter outside its def"))?,
                )
            }
        })
    }

    fn boxed(&mut self, expr: &Expr) -> Result<Box<Node>, String> {
        self.compile(expr).map(Box::new)
    }

    fn list(&mut self, items: &[Expr]) -> Result<Box<[Node]>, String> {
        items.iter().map(|item| self.compile(item)).collect()
    }

    fn read(&mut self, name: &str) -> Option<PathId> {
        let path = self.program.path(name)?;
        self.reads.sources.push(Source::Path(path));
        Some(path)
    }

    fn family(&mut self, name: &str) -> Box<str> {
        self.reads.families.push(name.into());
        name.into()
    }

    fn has(&mut self, name: &str) -> Node {
        if let Some(path) = self.read(name) {
            return Node::Has(path);
        }
        let is_map = self.program.paths_under(name).next().is_some();
        Node::Constant(Value::Bool(is_map || reserved_default(name).is_some()))
    }

    fn index(&mut self, subject: &Expr, key: &Expr) -> Result<Node, String> {
        Ok(match (subject, static_path(subject), key) {
            (Expr::List(items), ..) => Node::Item(self.list(items)?, self.boxed(key)?),
            (_, Some(family), Expr::String(member)) => self.path(&format!("{family}.{member}")),
            (_, Some(family), _) => Node::Member(self.family(&family), self.boxed(key)?),
            _ => return Err("only a list or a state path can be indexed".into()),
        })
    }

    fn membership(&mut self, item: &Expr, within: &Expr) -> Result<Node, String> {
        Ok(match (within, static_path(within), item) {
            (Expr::List(items), ..) => Node::In(self.list(items)?, self.boxed(item)?),
            (_, Some(family), Expr::String(member)) => self.has(&format!("{family}.{member}")),
            (_, Some(family), _) => Node::HasMember(self.family(&family), self.boxed(item)?),
            _ => return Err("`in` needs a list or a state path".into()),
        })
    }

    fn call(&mut self, name: &str, args: &[Expr]) -> Result<Node, String> {
        Ok(match (name, args) {
            ("int", [value]) => Node::ToInt(self.boxed(value)?),
            ("double", [value]) => Node::ToDouble(self.boxed(value)?),
            ("visited", [Expr::String(id)]) => self.visited(id),
            ("holds", [Expr::String(relation), Expr::List(args)]) => {
                Node::Holds(self.query(relation, args)?)
            }
            ("count", [Expr::String(relation), Expr::List(args)]) => {
                Node::Count(self.query(relation, args)?)
            }
            ("countDistinct", [Expr::String(relation), Expr::List(args), Expr::Int(column)]) => {
                let column = usize::try_from(*column)
                    .ok()
                    .filter(|column| *column < args.len());
                Node::CountDistinct(
                    self.query(relation, args)?,
                    column.ok_or("`countDistinct` names no column of its pattern")?,
                )
            }
            ("now", []) if self.program.clock.is_some() => self.path("clock.index"),
            ("validAt" | "now", _) => Node::Undecided(
                format!("`{name}(…)` reads narrative time, which Lute's runtime does not keep")
                    .into(),
            ),
            _ => {
                return Err(format!(
                    "`{name}` is not a function of Lute with these arguments"
                ));
            }
        })
    }

    fn visited(&mut self, id: &str) -> Node {
        let unit = self.program.unit(id);
        self.reads.sources.extend(unit.map(Source::Visit));
        unit.map_or(Node::Constant(Value::Bool(false)), Node::Visited)
    }

    fn query(&mut self, relation: &str, args: &[Expr]) -> Result<Box<Query>, String> {
        let relation = self.program.relation(relation)?;
        self.reads.sources.push(Source::Relation(relation));
        let args = args
            .iter()
            .map(|arg| self.argument(arg))
            .collect::<Result<_, _>>()?;
        Ok(Box::new(Query { relation, args }))
    }

    fn argument(&mut self, arg: &Expr) -> Result<Arg, String> {
        match arg {
            Expr::String(name) if name == "_" => Ok(Arg::Any),
            Expr::String(name) if let Some(symbol) = self.program.symbol(name) => {
                Ok(Arg::Symbol(symbol))
            }
            _ => self.compile(arg).map(Arg::Computed),
        }
    }

    /// An `after` formula, as an expression.
    pub fn prerequisite(&mut self, formula: &Prereq) -> Result<Node, String> {
        self.deeper(|compiler| {
            let (op, operands) = match formula {
                Prereq::Visited(id) => return Ok(compiler.visited(id)),
                Prereq::Completed(quest) => (
                    BinaryOp::Eq,
                    compiler.status_and(quest, QuestStatus::Complete),
                ),
                Prereq::Active(quest) => (
                    BinaryOp::Eq,
                    compiler.status_and(quest, QuestStatus::Active),
                ),
                Prereq::And(left, right) => (
                    BinaryOp::And,
                    [compiler.prerequisite(left)?, compiler.prerequisite(right)?],
                ),
                Prereq::Or(left, right) => (
                    BinaryOp::Or,
                    [compiler.prerequisite(left)?, compiler.prerequisite(right)?],
                ),
            };
            Ok(Node::Binary(op, Box::new(operands)))
        })
    }

    fn status_and(&mut self, quest: &str, status: QuestStatus) -> [Node; 2] {
        [
            self.path(&format!("quest.{quest}.state")),
            Node::Constant(Value::Str(status.as_str().into())),
        ]
    }
}

/// The path that a read, or a chain of constant indexes on one, names.
fn static_path(mut expr: &Expr) -> Option<String> {
    let mut segments = Vec::new();
    while let Expr::Index(subject, key) = expr
        && let Expr::String(member) = &**key
    {
        segments.push(member.as_str());
        expr = subject;
    }
    let Expr::Path(root) = expr else { return None };
    segments.push(root);
    segments.reverse();
    Some(segments.join("."))
}
