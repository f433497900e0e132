//! Writes a round over its old text, so that people's comments and layout stay.

use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, value};

use super::{Round, Stop, VERSION, once};
use crate::files::limits;
use crate::say::Problem;
use crate::store::{Limited, at_most};

const NEW_FILE: &str = "\
# A gridpilot round. Besides its name, x and z, a stop may have:
#   y = 12.0           its height, which picks the floor
#   radius_m = 3.0     how near counts as there
#   item = \"Jincao\"    what to gather there
#   key = \"jump\"       or else a control to press on arrival
#   presses = 3        how many to take, or how often to press
#   wait_s = 2.0       how long to stay
version = 1
";

impl Stop {
    fn needs_version_2(&self) -> bool {
        self.y.is_some() || self.presses != once() || self.spots().count() > 1
    }

    fn to_table(&self) -> Result<Table, Problem> {
        let text = toml::to_string(self)?;
        let mut table = text.parse::<DocumentMut>()?.into_table();
        if self.wait_s == 0.0 {
            table.remove("wait_s");
        }
        if self.presses == once() {
            table.remove("presses");
        }
        if let Some(via) = table.get_mut("via").and_then(Item::as_array_mut) {
            via.iter_mut()
                .for_each(|stretch| stretch.decor_mut().set_prefix("\n    "));
            via.set_trailing_comma(true);
            via.set_trailing("\n");
        }
        Ok(table)
    }

    /// Makes the `table` that says `old` say this stop, and touches only what differs.
    fn amend(&self, old: &Self, mut table: Table) -> Result<Table, Problem> {
        let (old, new) = (old.to_table()?, self.to_table()?);
        table.retain(|key, _| new.contains_key(key) || !old.contains_key(key));
        for (key, item) in &new {
            if old.get(key).map(Item::to_string) != Some(item.to_string()) {
                set(&mut table, key, item.clone());
            }
        }
        Ok(table)
    }
}

/// Keeps the comment at the end of the line.
fn set(table: &mut Table, key: &str, mut item: Item) {
    let old = table.get(key).and_then(Item::as_value);
    if let Some((old, new)) = old.zip(item.as_value_mut()) {
        *new.decor_mut() = old.decor().clone();
    }
    table[key] = item;
}

impl Round {
    /// This round as a new file that begins with `comments`.
    pub(crate) fn into_text(self, comments: &str) -> Result<String, Problem> {
        self.rewrite(&format!("{comments}{NEW_FILE}"))
    }

    /// This round as a file, keeping the comments and layout of `old_text` for all that is unchanged.
    pub(super) fn rewrite(mut self, old_text: &str) -> Result<String, Problem> {
        self.validate()?;
        let old = Self::parse(old_text)?;
        let mut document: DocumentMut = old_text.parse()?;
        let old_tables = document
            .remove("stop")
            .and_then(|stops| stops.into_array_of_tables().ok());
        document.entry("version").or_insert(value(1));
        if self.stops.iter().any(|stop| stop.item.is_some())
            || !self.lacks.is_empty()
            || !self.title.is_empty()
        {
            set(&mut document, "version", value(VERSION as i64));
        } else if self.reach_m.is_some() || self.stops.iter().any(Stop::needs_version_2) {
            set(&mut document, "version", value(2));
        }
        if self.title != old.title {
            let title = toml::Value::try_from(&self.title)?;
            set(&mut document, "title", title.to_string().parse()?);
        }
        if self.map != old.map {
            set(&mut document, "map", value(&self.map));
        }
        if self.looping != old.looping || !document.contains_key("loop") {
            set(&mut document, "loop", value(self.looping));
        }
        match self.reach_m {
            _ if self.reach_m == old.reach_m => {}
            Some(reach_m) => set(&mut document, "reach_m", value(reach_m)),
            None => drop(document.remove("reach_m")),
        }
        if self.lacks != old.lacks {
            let lacks = toml::Value::try_from(&self.lacks)?;
            document["lacks"] = lacks.to_string().parse::<Item>()?;
        }
        let unused = old.stops.iter().zip(old_tables.unwrap_or_default());
        document["stop"] = Item::ArrayOfTables(self.tables(unused.collect())?);
        let text = document.to_string();
        at_most(text.len(), limits::CONFIG_BYTES, Limited::Bytes)?;
        Ok(text)
    }

    /// Each stop takes the table of one that was the same, or else of one in the same place.
    fn tables(&self, mut unused: Vec<(&Stop, Table)>) -> Result<ArrayOfTables, Problem> {
        let mut take = |is_it: &dyn Fn(&Stop) -> bool| {
            let index = unused.iter().position(|(old, _)| is_it(old))?;
            Some(unused.remove(index))
        };
        let same = Vec::from_iter(self.stops.iter().map(|stop| take(&|old| old == stop)));
        let mut tables = ArrayOfTables::new();
        for ((position, stop), same) in (1..).zip(&self.stops).zip(same) {
            let mut table = match same.or_else(|| take(&|old| old.spot() == stop.spot())) {
                Some((old, table)) if old == stop => table,
                Some((old, table)) => stop.amend(old, table)?,
                None => stop.to_table()?,
            };
            table.set_position(Some(position));
            tables.push(table);
        }
        Ok(tables)
    }
}
