//! What the rows of a table with labels, dates or booleans look like.
//!
//! A row of numbers can be told from a title or a header by itself. Any other can only by the rows
//! below it, so the lower half of the first lines stands for them all.

use super::fields::{is_quoted, split, text_of, unquoted};
use super::lines::{Line, Lines};
use super::number::{complaint, is_number, is_value};
use super::rows::delimiter_of_row;
use super::sample::{Class, SAMPLED_LINES, Sample, VALUES, lower_half, most_common};
use super::skipped::without_comment;
use super::time::is_time;
use super::{Delimiter, Fault, TableOptions};

pub(super) struct RowPattern<'a> {
    pub(super) delimiter: Delimiter,
    /// What most cells of each column are.
    classes: Vec<Class>,
    options: &'a TableOptions,
}

impl<'a> RowPattern<'a> {
    /// `None` for a table that starts with rows of numbers alone.
    pub(super) fn find(
        lines: &Lines<'_>,
        options: &'a TableOptions,
    ) -> Result<Option<Self>, Fault> {
        let start = lines.look_ahead(SAMPLED_LINES)?;
        if let Some(line) = start.first().filter(|line| line.text.contains('\0')) {
            return Err(Fault::at(line.number, 1, complaint(line.text)));
        }
        if start.is_empty() || (options.labels.is_empty() && is_numeric(&start, options)) {
            return Ok(None);
        }
        let sample = Sample::likeliest(lines, options)?;
        let rows = lower_half(&sample.rows);
        let class = |column: usize| {
            let is_name = |label: &String| {
                *label == column.to_string()
                    || sample.rows.iter().any(|(_, row)| text_of(row[column]) == *label)
            };
            if options.labels.iter().any(is_name) {
                return Class::Text;
            }
            let classes =
                Vec::from_iter(rows.iter().map(|(_, row)| Class::of(row[column], options)));
            let count = |class| classes.iter().filter(|&&it| it == class).count();
            // Of equally common ones, the last wins.
            let ranked = [Class::Text, Class::Time, Class::Boolean, Class::Number].into_iter();
            ranked.filter(|&it| count(it) > 0).max_by_key(|&it| count(it)).unwrap_or(Class::Missing)
        };
        let classes = (0..sample.width()).map(class).collect();
        let pattern = Self { delimiter: sample.delimiter, classes, options };
        if !pattern.classes.iter().any(|class| VALUES.contains(class)) {
            return pattern.for_text_alone(&sample);
        }
        let first = sample.rows.iter().position(|(_, row)| row.iter().all(|cell| is_value(cell)));
        let is_padded_numbers = options.labels.is_empty()
            && pattern.classes.iter().all(|it| matches!(it, Class::Number | Class::Missing))
            && first.is_some_and(|first| {
                sample.rows[..first].last().is_none_or(|(_, above)| !pattern.has_value(above))
            });
        Ok((!is_padded_numbers).then_some(pattern))
    }

    /// Whether `line` is a row, given the line of words `above` it.
    pub(super) fn is_row(&self, line: &str, above: Option<&str>) -> bool {
        let cells = Vec::from_iter(split(line, self.delimiter));
        let fits = self.first_misfit(&cells).is_none() && cells.len() >= self.classes.len();
        if above.is_some_and(|above| self.is_header(above)) {
            return fits || self.has_value(&cells);
        }
        // With cells missing, it could be a detail of the title: `Year,2024,,`.
        fits && self.has_value(&cells) && self.is_complete(&cells, 0)
    }

    /// Whether a comment has the cells of a row. One that `is_within` the table cannot be its header.
    pub(super) fn could_be_row(&self, comment: Line<'_>, is_within: bool) -> bool {
        let cells = Vec::from_iter(split(comment.text, self.delimiter));
        cells.len() == self.classes.len() && (is_within || self.has_value(&cells))
    }

    /// Whether `line` has a name for each column, or as R writes it, for all but the first.
    pub(super) fn is_header(&self, line: &str) -> bool {
        let mut names = Vec::from_iter(split(line, self.delimiter));
        if names.len() + 1 == self.classes.len() && (names.len() > 1 || is_quoted(line)) {
            names.insert(0, "");
        }
        self.is_complete(&names, usize::from(self.classes.len() > 1))
    }

    pub(super) fn starts_with_labels(&self) -> bool {
        self.classes[0] == Class::Text
    }

    /// Whether a cell is the number, boolean or time that its column calls for.
    pub(super) fn has_value(&self, cells: &[&str]) -> bool {
        let mut typed = cells.iter().zip(&self.classes).filter(|(_, class)| VALUES.contains(class));
        typed.any(|(cell, &class)| Class::of(cell, self.options) == class)
    }

    /// The first cell that is neither that nor missing.
    pub(super) fn first_misfit(&self, cells: &[&str]) -> Option<usize> {
        cells.iter().zip(&self.classes).position(|(cell, &class)| {
            VALUES.contains(&class)
                && ![class, Class::Missing].contains(&Class::of(cell, self.options))
        })
    }

    /// The cells of `line` that stand in columns of numbers.
    pub(super) fn numeric_cells<'b>(&self, line: &'b str) -> Vec<&'b str> {
        let cells = split(line, self.delimiter).zip(&self.classes);
        cells.filter(|(_, class)| **class == Class::Number).map(|(cell, _)| cell).collect()
    }

    /// Whether something stands in each column that is in use, from the `first`.
    fn is_complete(&self, cells: &[&str], first: usize) -> bool {
        let is_filled =
            |column| cells.get(column).is_some_and(|it: &&str| !unquoted(it).is_empty());
        (first..self.classes.len()).all(|it| self.classes[it] == Class::Missing || is_filled(it))
    }

    /// With text alone, a header shows only by being unlike the labels that recur below it.
    fn for_text_alone(self, sample: &Sample<'_>) -> Result<Option<Self>, Fault> {
        let mut lines = sample.rows.iter().skip_while(|(line, _)| !self.is_header(line.text));
        let has_labels = self.classes.contains(&Class::Text) && sample.rows.len() > 1;
        let Some((line, names)) = lines.next().filter(|_| has_labels) else {
            return Ok(None);
        };
        let column = |index: usize| lines.clone().map(move |(_, row)| row[index]);
        let is_own =
            |(index, name): (usize, &&str)| name.is_empty() || column(index).all(|it| it != *name);
        let recurs = |index| {
            most_common(column(index).filter(|it| !it.is_empty())).is_some_and(|it| it.1 > 1)
        };
        if self.options.header.is_none()
            && !(names.iter().enumerate().all(is_own) && (0..names.len()).any(recurs))
        {
            let problem = "between commas, semicolons, tabs or spaces no column holds numbers or dates, so \
                           this line could be the header or a row; set the option `header`";
            return Err(Fault::at(line.number, 1, problem));
        }
        Ok(Some(self))
    }
}

/// Whether the first row of numbers among `lines` is plainly where the table starts. With gaps it may
/// instead be one that lacks its labels.
fn is_numeric(lines: &[Line<'_>], options: &TableOptions) -> bool {
    let delimiter_of = |line: &Line<'_>| delimiter_of_row(without_comment(line.text), options);
    let is_full = |line: &Line<'_>| {
        delimiter_of(line).is_some_and(|it| split(without_comment(line.text), it).all(is_number))
    };
    let Some(first) = lines.iter().position(|line| delimiter_of(line).is_some()) else {
        return false;
    };
    let (above, rows) = lines.split_at(first);
    let could_be_row = above.last().is_some_and(|line| {
        let cells = Vec::from_iter(split(line.text, Delimiter::guess(line.text)));
        let has_labels_alone =
            cells.last() == Some(&"") && rows[0].text.starts_with([',', ';', '\t']);
        has_labels_alone
            || cells.iter().any(|cell| is_number(cell) || is_time(unquoted(cell), options))
    });
    let are_all_numbers = || rows.iter().all(|line| delimiter_of(line).is_some());
    (!could_be_row && (is_full(&rows[0]) || are_all_numbers()))
        || lower_half(lines).iter().all(is_full)
}
