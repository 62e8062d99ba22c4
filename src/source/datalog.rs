//! Parses facts and Datalog rules.

use compact_str::format_compact;

use super::cel::{binary_op, unescape};
use super::cursor::Cursor;
use super::problem::Unplaced;
use super::syntax::is_name_char;
use crate::bundle::{Atom, BinaryOp, Cel, Expr, Fact, Premise, Rule, Term, Text};

/// Parses `relation(a, b)`. An argument may be `_`, `@name` or `occasion.target`, for the caller to bind.
pub fn fact(text: &str) -> Unplaced<Fact> {
    let mut cursor = Cursor::new(text);
    let relation = word(&mut cursor)?;
    let args = if cursor.skip_space().eat("(") {
        cursor.list(")", word)?
    } else {
        Vec::new()
    };
    cursor.expect_end()?;
    Ok(Fact { relation, args })
}

fn word(cursor: &mut Cursor<'_>) -> Unplaced<Text> {
    if cursor.skip_space().rest.starts_with(['"', '\'']) {
        return unescape(cursor.quoted()?);
    }
    match cursor.take_while(|c| is_name_char(c) || c == '@' || c == '.') {
        "" => Err(cursor.expected("a name")),
        name => Ok(name.into()),
    }
}

/// Parses `head :- body`. A guard holds only its text, and is yet to be lowered.
pub fn rule(text: &str) -> Unplaced<Rule> {
    let mut parser = RuleParser {
        cursor: Cursor::new(text),
        anonymous: 0,
    };
    let head = parser.atom()?;
    parser.cursor.expect(":-")?;
    let mut body = vec![parser.premise()?];
    while parser.cursor.skip_space().eat(",") {
        body.push(parser.premise()?);
    }
    parser.cursor.expect_end()?;
    Ok(Rule {
        head,
        body,
        raw: text.into(),
    })
}

struct RuleParser<'a> {
    cursor: Cursor<'a>,
    /// How many `_` the rule has had.
    anonymous: usize,
}

impl RuleParser<'_> {
    fn premise(&mut self) -> Unplaced<Premise> {
        let mut ahead = self.cursor;
        let first = word(&mut ahead)?;
        let applied = ahead.skip_space().eat("(");
        let before = std::mem::replace(&mut self.cursor, ahead);
        match (first.as_str(), applied) {
            ("not", false) => Ok(Premise::Atom {
                atom: self.atom()?,
                negated: true,
            }),
            ("cel", true) => {
                let cel = word(&mut self.cursor)?;
                self.cursor.expect(")")?;
                Ok(Premise::Guard {
                    cel: Cel {
                        cel,
                        expr: Expr::Bool(true),
                        authored: None,
                    },
                })
            }
            ("count" | "countDistinct", true) => self.count(),
            _ => {
                self.cursor = before;
                if applied {
                    Ok(Premise::Atom {
                        atom: self.atom()?,
                        negated: false,
                    })
                } else {
                    self.comparison()
                }
            }
        }
    }

    fn count(&mut self) -> Unplaced<Premise> {
        let atom = self.atom()?;
        self.cursor.skip_space().eat(",");
        let distinct = self.cursor.list(")", word)?;
        let op = binary_op(&mut self.cursor).filter(|op| {
            matches!(
                op,
                BinaryOp::Eq
                    | BinaryOp::Ne
                    | BinaryOp::Lt
                    | BinaryOp::Le
                    | BinaryOp::Gt
                    | BinaryOp::Ge
            )
        });
        let op = op.ok_or("a count is compared with a number, as in `count(seen(_)) >= 2`")?;
        let n = word(&mut self.cursor)?
            .parse()
            .map_err(|_| "a count is compared with a whole number")?;
        Ok(Premise::Count {
            atom,
            distinct,
            op,
            n,
        })
    }

    fn comparison(&mut self) -> Unplaced<Premise> {
        let lhs = term(&mut self.cursor, &mut self.anonymous)?;
        let negated = self.cursor.skip_space().eat("!=");
        if !negated {
            self.cursor.expect("=")?;
            self.cursor.eat("=");
        }
        Ok(Premise::Cmp {
            lhs,
            rhs: term(&mut self.cursor, &mut self.anonymous)?,
            negated,
        })
    }

    fn atom(&mut self) -> Unplaced<Atom> {
        let relation = word(&mut self.cursor)?;
        self.cursor.expect("(")?;
        let terms = self
            .cursor
            .list(")", |cursor| term(cursor, &mut self.anonymous))?;
        Ok(Atom { relation, terms })
    }
}

fn term(cursor: &mut Cursor<'_>, anonymous: &mut usize) -> Unplaced<Term> {
    let is_variable = cursor
        .skip_space()
        .rest
        .starts_with(|c: char| c.is_ascii_uppercase());
    Ok(match word(cursor)? {
        name if name == "_" => {
            *anonymous += 1;
            Term::Var {
                name: format_compact!("_{}", *anonymous - 1),
            }
        }
        name if is_variable => Term::Var { name },
        value => Term::Const { value },
    })
}

/// The start of a rule as its file spells it too: up to any quote, which the file may have escaped.
pub fn rule_start(text: &str) -> &str {
    text.split('"')
        .next()
        .unwrap_or_default()
        .trim_end_matches('(')
}
