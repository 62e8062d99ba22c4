//! Plugin calls: their attributes and declared effects, and the wait for a bridge's result.

use std::sync::Arc;

use itertools::Itertools;

use super::walk::Walk;
use super::{Flow, Machine, Stop, Task};
use crate::bundle::{
    BinaryOp, CommandKind, Effect, EffectSource, Literal, Map, PluginCall, Raise, Text,
};
use crate::runtime::host::Changes;
use crate::runtime::program::{Op, PluginCode, TARGET};
use crate::runtime::{Await, BridgeCall, Cause, PluginRecord, RecordKind, Site, Value};

impl<'a> Machine<'a> {
    /// Makes a call, or waits for its result when the story reads some of it.
    pub(super) fn call_plugin(&mut self, walk: &Walk, code: &PluginCode) -> Flow {
        let call = self.call_at(walk.site)?;
        let record = self.describe_call(walk, call, code)?;
        let blocks = call
            .results()
            .any(|(_, effect)| self.program.reads_path(&effect.path));
        if !blocks
            && self
                .world
                .trace
                .as_ref()
                .is_none_or(|_| call.results().next().is_none())
        {
            return self.finish_call(walk, call, record, None);
        }
        let command = self.program.command(walk.site);
        let read = self.program.bridge_reads.get(&call.tag);
        let results = call
            .results()
            .filter(|(field, _)| read.is_some_and(|read| read.contains(*field)));
        let waiting = BridgeCall {
            tag: record.tag,
            document: self.program.document_path(walk.site.document).into(),
            position: command.map(|command| command.position).unwrap_or_default(),
            attrs: record.attrs,
            results: results
                .map(|(field, effect)| {
                    (
                        field.clone(),
                        self.program.result_type(&call.tag, field, effect),
                    )
                })
                .collect(),
            stamps: command
                .and_then(|command| command.marks.as_ref())
                .map(|marks| marks.stamps.clone())
                .unwrap_or_default(),
        };
        Err(Stop::Wait(
            Await::Bridge {
                request: self.request,
                call: Arc::new(waiting),
            },
            walk.site,
        ))
    }

    /// Gives the waiting call its result, and then makes the host's own writes.
    pub fn answer_call(&mut self, result: &Map<Value>, changes: Changes) -> Flow {
        let (mut walk, ops) = self.waiting_walk()?;
        let Op::Plugin(code) = &ops[walk.site.command] else {
            return Err(self.error(None, "no bridge call is waiting for a result"));
        };
        let call = self.call_at(walk.site)?;
        let record = self.describe_call(&walk, call, code)?;
        self.finish_call(&walk, call, record, Some(result))?;
        self.apply(changes, Some(walk.site))?;
        walk.go(walk.site.command + 1);
        self.then([Task::Walk(walk)]);
        Ok(())
    }

    fn call_at(&self, site: Site) -> Flow<&'a PluginCall> {
        match self.command_at(site) {
            CommandKind::Plugin(call) => Ok(call),
            _ => Err(self.error(Some(site), "this command is not a plugin call")),
        }
    }

    fn describe_call(
        &self,
        walk: &Walk,
        call: &PluginCall,
        code: &PluginCode,
    ) -> Flow<PluginRecord> {
        self.world
            .meter
            .charge(code.size + call.fields.len() * size_of::<(Text, Literal)>());
        let mut attrs = call.fields.clone();
        for value in attrs
            .values_mut()
            .filter(|value| value.as_str() == Some(TARGET))
        {
            *value = Literal::Text(self.bind(walk, TARGET)?.into());
        }
        let mut texts = Map::new();
        let scope = self.scope(walk.member.as_deref());
        for (name, template) in &code.texts {
            let filled = scope.fill(template);
            self.require_bound(walk, &filled)?;
            let translated = call
                .localized
                .get(name)
                .map(|localized| filled.translations(&localized.texts));
            texts.insert(name.clone(), translated.unwrap_or_default());
            attrs.insert(name.clone(), Literal::Text(filled.text));
        }
        let raises = call
            .raises
            .iter()
            .map(|raise| self.bound_raise(walk, raise))
            .collect::<Flow<_>>()?;
        Ok(PluginRecord {
            tag: call.tag.clone(),
            attrs,
            texts,
            raises,
            answered: None,
            unresolved: Vec::new(),
        })
    }

    fn bound_raise(&self, walk: &Walk, raise: &Raise) -> Flow<Raise> {
        let target = match &raise.target {
            Some(target) if raise.dynamic => Some(self.bind(walk, target)?.into()),
            other => other.clone(),
        };
        Ok(Raise {
            occasion: raise.occasion.clone(),
            target,
            dynamic: false,
        })
    }

    fn finish_call(
        &mut self,
        walk: &Walk,
        call: &PluginCall,
        mut record: PluginRecord,
        result: Option<&Map<Value>>,
    ) -> Flow {
        let given = |field: &Text| result.and_then(|result| result.get(field));
        let fields = || call.results().map(|(field, _)| field).unique();
        record.answered = result.map(|_| {
            fields()
                .filter_map(|field| Some((field.clone(), given(field)?.clone())))
                .collect()
        });
        record.unresolved = call
            .results()
            .filter(|(field, _)| given(field).is_none())
            .map(|(_, effect)| effect.path.clone())
            .collect();
        self.record(walk.site, RecordKind::Plugin(Box::new(record)));
        for effect in &call.effects {
            self.apply_effect(walk, effect, result)?;
        }
        call.retracts
            .iter()
            .try_for_each(|pattern| self.run_retract(walk, pattern, Cause::Effect))?;
        call.asserts
            .iter()
            .try_for_each(|fact| self.run_assert(walk, fact, Cause::Effect))
    }

    fn apply_effect(&mut self, walk: &Walk, effect: &Effect, result: Option<&Map<Value>>) -> Flow {
        let path = self.bound_path(walk, &effect.path)?;
        let (op, operand, cause) = match &effect.from {
            EffectSource::BridgeResult {
                bridge_result: field,
            } => {
                let Some(value) = result.and_then(|result| result.get(field)) else {
                    if self.world.trace.is_some() && !self.is_lenient() {
                        self.world.put(self.program, path, Some(Value::Unknown));
                    }
                    return Ok(());
                };
                (
                    None,
                    value.clone(),
                    Cause::BridgeResult(field.as_str().into()),
                )
            }
            EffectSource::Op { op, by } => (
                Some(self.effect_op(walk.site, op)?),
                constant(by),
                Cause::Effect,
            ),
            EffectSource::Literal(Literal::Text(name)) if name == TARGET => (
                None,
                Value::Str(self.bind(walk, name)?.into()),
                Cause::Effect,
            ),
            EffectSource::Literal(literal) => (None, constant(literal), Cause::Effect),
        };
        self.write(walk, path, op, operand, cause)
    }

    fn effect_op(&self, site: Site, op: &str) -> Flow<BinaryOp> {
        match op {
            "increment" => Ok(BinaryOp::Add),
            "decrement" => Ok(BinaryOp::Sub),
            _ => Err(self.error(
                Some(site),
                format!("`{op}` is not an effect that Lute defines"),
            )),
        }
    }
}

fn constant(literal: &Literal) -> Value {
    Value::from_scalar(literal).unwrap_or_else(|| {
        Value::Error("the effect's value is not a boolean, a number or text".into())
    })
}
