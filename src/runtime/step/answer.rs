//! The inputs that answer a menu or a bridge call, and so resume the input that led there.

use std::sync::Arc;

use super::busy;
use crate::bundle::{CommandKind, FieldType, Map, Text};
use crate::intake::did_you_mean;
use crate::runtime::host::{Checked, Writer, bad_input};
use crate::runtime::machine::{Flow, Machine, Stop};
use crate::runtime::{
    Answer, BridgeCall, Menu, OptionVerdict, Output, RejectCode, Rejected, Runtime, Scalar, State,
    Value, Writes,
};

impl Runtime {
    pub(super) fn choose(
        &self,
        menu: Arc<Menu>,
        option: &Text,
        state: &mut State,
    ) -> Result<Output, Rejected> {
        let Some(index) = menu
            .options
            .iter()
            .position(|offered| offered.id == *option)
        else {
            let near = did_you_mean(
                option,
                menu.options.iter().map(|offered| offered.id.as_str()),
            );
            return Err(
                RejectCode::Option.because(format!("`{}` has no option `{option}`{near}", menu.id))
            );
        };
        let refusal = match menu.options[index].verdict {
            OptionVerdict::Closed => "its guard is false",
            OptionVerdict::Spent => "it has been taken already",
            OptionVerdict::Open => {
                let answer = Answer::Choice {
                    id: menu.id.clone(),
                    option: option.clone(),
                };
                return self.resume(state, answer, |machine| machine.take(menu, index));
            }
        };
        Err(RejectCode::Option.because(format!(
            "the option `{option}` of `{}` is not open: {refusal}",
            menu.id
        )))
    }

    pub(super) fn answer_bridge(
        &self,
        call: &BridgeCall,
        fields: &Map<Scalar>,
        writes: &Writes,
        state: &mut State,
    ) -> Result<Output, Rejected> {
        let result = self
            .bridge_result(call, fields, state)
            .map_err(|problem| RejectCode::BridgeShape.because(problem))?;
        let changes = self
            .program
            .changes(writes, Writer::BesideClock)
            .map_err(bad_input)?;
        let answer = Answer::Bridge {
            tag: call.tag.clone(),
            fields: fields.clone(),
            writes: Box::new(writes.clone()),
        };
        self.resume(state, answer, |machine| {
            machine.answer_call(&result, changes)
        })
    }

    /// The fields that the waiting call's effects take, typed. Any others are ignored.
    fn bridge_result(
        &self,
        call: &BridgeCall,
        fields: &Map<Scalar>,
        state: &State,
    ) -> Checked<Map<Value>> {
        if let Some(missing) = call
            .results
            .keys()
            .find(|field| state.world.trace.is_none() && !fields.contains_key(*field))
        {
            return Err(format!(
                "the result of `{}` lacks `{missing}`, which the story reads",
                call.tag
            ));
        }
        let Some(CommandKind::Plugin(declared)) = state
            .site
            .and_then(|site| self.command(site))
            .map(|command| &command.kind)
        else {
            return Ok(Map::new());
        };
        let given = declared
            .results()
            .filter_map(|(field, effect)| Some((field, effect, fields.get(field)?)));
        let typed = given.map(|(field, effect, scalar)| {
            let ty = match self.program.result_type(&call.tag, field, effect) {
                FieldType::Domain(_) | FieldType::Entity(_) => FieldType::String,
                ty => ty,
            };
            Ok((
                field.clone(),
                self.program
                    .typed(scalar, &ty)
                    .map_err(|problem| format!("the result field `{field}` {problem}"))?,
            ))
        });
        typed.collect()
    }

    fn resume(
        &self,
        state: &mut State,
        answer: Answer,
        give: impl FnOnce(&mut Machine) -> Flow,
    ) -> Result<Output, Rejected> {
        let mut suspension = state
            .suspended
            .take()
            .ok_or_else(|| busy("nothing is waiting for an answer"))?;
        suspension.answers.push_back(answer);
        let mut machine = self.machine(state, &mut suspension.plan);
        // Part of the input has been reported already, so it is too late to refuse it.
        let outcome = give(&mut machine)
            .and_then(|()| machine.run())
            .map_err(|stop| match stop {
                Stop::Reject(rejected) => machine.error(None, rejected.to_string()),
                other => other,
            });
        let output = machine.output;
        Ok(self.conclude(state, outcome, output, || suspension))
    }
}
