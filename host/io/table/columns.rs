//! All the columns of a table.

use super::{HostTable, TableColumn, name_or_place};
use crate::{Device, Error, Result};

/// The most names that a message lists.
const SHOWN_NAMES: usize = 20;

/// The typed columns of a table, in the order of its file. [`TableColumn`] has an example.
#[derive(Debug)]
pub struct Columns {
    title: Vec<String>,
    columns: Vec<TableColumn>,
}

impl Columns {
    pub(super) fn new(device: &Device, table: HostTable, rounds_integers: bool) -> Self {
        let HostTable { title, names, columns, .. } = table;
        let column = |(place, cells)| {
            let name = name_or_place(&names, place);
            TableColumn { device: device.clone(), name, cells, rounds_integers }
        };
        Self { title, columns: columns.into_iter().enumerate().map(column).collect() }
    }

    /// The lines of words that stood above the table, other than its header and comments.
    pub fn title(&self) -> &[String] {
        &self.title
    }

    /// The length of each column.
    pub fn rows(&self) -> usize {
        self.columns.first().map_or(0, |column| column.cells.validity.len())
    }

    /// Each column in turn.
    pub fn iter(&self) -> std::slice::Iter<'_, TableColumn> {
        self.columns.iter()
    }

    /// The column of that [`name`](TableColumn::name).
    ///
    /// # Errors
    /// If there is none, or more than one.
    pub fn column(&self, name: &str) -> Result<&TableColumn> {
        let mut found = self.iter().filter(|column| column.name == name);
        let problem = match (found.next(), found.next()) {
            (Some(column), None) => return Ok(column),
            (Some(_), Some(_)) => format!("several columns are named {name:?}; call `iter`"),
            (None, _) => {
                let names = Vec::from_iter(self.iter().take(SHOWN_NAMES).map(TableColumn::name));
                let rest = if self.columns.len() > SHOWN_NAMES { " and the rest" } else { "" };
                format!("there is no column {name:?} among {names:?}{rest}")
            }
        };
        Err(Error::Argument { op: "column", problem })
    }
}

impl<'a> IntoIterator for &'a Columns {
    type Item = &'a TableColumn;
    type IntoIter = std::slice::Iter<'a, TableColumn>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
