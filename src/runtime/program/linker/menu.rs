//! Links branches and hubs.

use super::{Linker, all};
use crate::bundle::{Choice, ChoiceOption, Hub, Position};
use crate::runtime::Construct;
use crate::runtime::program::paths::visited_path;
use crate::runtime::program::{MenuCode, OptionCode, PathId, canonical, targets};

impl Linker<'_> {
    pub(super) fn branch(
        &mut self,
        at: usize,
        position: Position,
        branch: &Choice,
    ) -> Result<MenuCode, String> {
        let converge = targets::ahead(self.artifact, at, branch.converge)?;
        let prompt = branch.prompt.as_ref().map(|prompt| {
            self.template(
                prompt,
                &branch.prompt_placeholders,
                !branch.prompt_texts.is_empty(),
            )
        });
        Ok(MenuCode {
            construct: Construct::Branch,
            id: branch.branch_id.clone(),
            position,
            selection: self.written(&branch.selection_key)?,
            prompt: prompt.transpose()?,
            timeout: branch.timeout,
            default: branch.default.clone(),
            options: all(branch
                .options
                .iter()
                .map(|option| self.option(at, option, converge)))?,
            on_return: None,
            converge,
        })
    }

    pub(super) fn hub(
        &mut self,
        at: usize,
        position: Position,
        hub: &Hub,
    ) -> Result<MenuCode, String> {
        let converge = targets::ahead(self.artifact, at, hub.converge)?;
        let mut options = all::<_, String>(hub.options.iter().map(|option| {
            let visited = Some(self.written(&visited_path(hub, &option.id))?);
            Ok(OptionCode {
                visited,
                ..self.option(at, option, converge)?
            })
        }))?;
        let on_return = hub
            .on_return
            .map(|start| targets::ahead(self.artifact, at, start));
        let mut on_return = on_return.transpose()?.map(|start| start..converge);

        // A hub's bodies have no closing jump: each ends where the next one starts.
        let mut bodies: Vec<_> = options
            .iter_mut()
            .map(|option| &mut option.body)
            .chain(&mut on_return)
            .collect();
        bodies.sort_by_key(|body| body.start);
        let mut next = converge;
        for body in bodies.into_iter().rev() {
            body.end = next;
            next = body.start;
        }

        let prompt = hub.prompt.as_ref().map(|prompt| {
            self.template(
                prompt,
                &hub.prompt_placeholders,
                !hub.prompt_texts.is_empty(),
            )
        });
        Ok(MenuCode {
            construct: Construct::Hub,
            id: hub.id.clone(),
            position,
            selection: self.written(&hub.selection_key)?,
            prompt: prompt.transpose()?,
            timeout: None,
            default: None,
            options,
            on_return,
            converge,
        })
    }

    fn option(
        &mut self,
        at: usize,
        option: &ChoiceOption,
        converge: usize,
    ) -> Result<OptionCode, String> {
        Ok(OptionCode {
            id: option.id.clone(),
            label: self.template(&option.text, &option.placeholders, !option.texts.is_empty())?,
            when: option
                .when
                .as_ref()
                .map(|when| self.compiler.compile(&when.expr))
                .transpose()?,
            once: option.once == Some(true),
            exit: option.exit == Some(true),
            body: targets::ahead(self.artifact, at, option.target)?..converge,
            visited: None,
        })
    }

    fn written(&self, name: &str) -> Result<PathId, String> {
        self.program
            .path(&canonical(name))
            .ok_or_else(|| format!("it cannot write `{name}`"))
    }
}
