//! Finds the first row, and keeps what stands above it.

use super::Fault;
use super::fields::{is_filled, is_quoted};
use super::number::{is_number, is_value};
use super::pattern::RowPattern;
use super::records::{Kind, MAX_HEADING_LINES, Record, Records};
use super::rows::refuse_commented_row;

#[derive(Default)]
pub(super) struct Preamble<'a> {
    /// The title and the header.
    pub(super) words: Vec<Record<'a>>,
    /// The rest is what follows the last of those.
    pub(super) gaps: usize,
    pub(super) shortest_gap: Option<(usize, usize)>,
    pub(super) last_comment: Option<Record<'a>>,
    /// Points at a comment that could be a row.
    lost_row: Option<Fault>,
}

impl<'a> Preamble<'a> {
    /// Also returns the first row, and leaves `records` after it.
    pub(super) fn read(
        records: &mut Records<'a>,
        pattern: &RowPattern<'_>,
    ) -> Result<(Self, Option<Record<'a>>), Fault> {
        let (mut all, mut line, header) =
            (Self::default(), Record::default(), pattern.options.header);
        while all.words.len() <= MAX_HEADING_LINES && records.read(&mut line)? {
            let is_quoted_header = all.is_quoted_header(&line, records, pattern)?;
            let is_gap =
                line.kind == Kind::Gap || (line.cells == ["\"\""] && header != Some(false));
            let is_first_row = || match header {
                Some(false) => true,
                Some(true) if !all.words.is_empty() => true,
                Some(true) if !all.last_comment.as_ref().is_some_and(names_a_count) => false,
                _ => !is_quoted_header && pattern.is_row(&line, all.words.last()),
            };
            if line.kind == Kind::Comment {
                all.lost_row = all.lost_row.or(refuse_commented_row(&line, pattern, false).err());
                all.last_comment = Some(line.clone());
            } else if is_gap && !is_quoted_header {
                all.gaps += 1;
                all.shortest_gap = all.shortest_gap.into_iter().chain([line.gap_extent()]).min();
            } else if is_first_row() {
                if header == Some(true) && all.words.is_empty() {
                    all.words.extend(all.last_comment.take());
                }
                return all.lost_row.take().map_or(Ok((all, Some(line))), Err);
            } else {
                all.words.push(line.clone());
                all = Self { words: all.words, ..Self::default() };
            }
        }
        Ok((all, None))
    }

    /// Whether `line` is names, although they look like numbers or are empty: it is quoted for no
    /// other reason, there is no header yet, and the numbers below it are bare.
    fn is_quoted_header(
        &self,
        line: &Record<'_>,
        below: &Records<'_>,
        pattern: &RowPattern<'_>,
    ) -> Result<bool, Fault> {
        let is_header = |above| pattern.options.header.is_some() || pattern.is_header(above);
        let needs_quotes =
            |cell: &&str| cell.contains(',') && (pattern.has_words || is_number(cell));
        // Of a run of empty lines only the first looks ahead, which keeps the time linear.
        if (self.gaps > 0 && !line.cells.iter().any(|cell| is_filled(cell)))
            || !line.cells.iter().all(|cell| is_quoted(cell))
            || line.cells.iter().all(needs_quotes)
            || pattern.options.header == Some(false)
            || self.words.last().is_some_and(is_header)
        {
            return Ok(false);
        }
        let Some(next) = below.sample()?.into_iter().next() else {
            // Alone, it is no more likely a row than the header of an empty table.
            return Ok(self.words.is_empty());
        };
        let mut bare = next.cells.iter().filter(|cell| !is_quoted(cell));
        Ok(next.cells.iter().all(|cell| is_value(cell) && !is_quoted(cell))
            || bare.any(|cell| is_number(cell)))
    }
}

/// Whether a comment starts as the name of a count does: `# of items`.
pub(super) fn names_a_count(comment: &Record<'_>) -> bool {
    comment.text.to_lowercase().starts_with("# of ")
}
