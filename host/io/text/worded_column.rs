//! A column that is not all numbers: booleans, times, labels, or numbers with a fault among them.
//!
//! Each distinct field is kept and judged once.

use std::collections::HashMap;

use super::fields::{text_of, unquoted};
use super::number::{
    boolean, complaint, excerpt, is_absent, is_amount, is_garbled, is_missing, is_no_label,
};
use super::records::{SKIP_HINT, Spot};
use super::{Cells, ColumnKind, Fault, TableOptions, Values, reserve, time};

pub(super) const LABELS_HINT: &str = "to read the column as text, name it in the option `labels`";
/// Over this many distinct words among integers are codes, as on tickets, and not slips or markers.
const MOST_STRAY_WORDS: usize = 10;
const TOTALS: [&str; 7] = ["total", "totals", "grand total", "sum", "summe", "gesamt", "totale"];

pub(super) struct WordedColumn<'a> {
    /// Where each distinct field first stood. That of code 0 is empty.
    distinct: Vec<Spot<'a>>,
    code_of: HashMap<&'a str, u32>,
    codes: Vec<u32>,
}

impl<'a> WordedColumn<'a> {
    /// All its cells are missing until they are set.
    pub(super) fn new(rows: usize) -> Result<Self, Fault> {
        let mut codes = Vec::new();
        reserve(&mut codes, rows)?;
        codes.resize(rows, 0);
        let (distinct, code_of) = (vec![Spot::default()], HashMap::from([("", 0)]));
        Ok(Self { distinct, code_of, codes })
    }

    pub(super) fn set(&mut self, row: usize, spot: Spot<'a>) -> Result<(), Fault> {
        let count = self.distinct.len();
        let next = u32::try_from(count).map_err(|_| spot.fault("the column has 2^32 labels"))?;
        reserve(&mut self.distinct, 1)?;
        let no_room = |_| crate::Error::no_room_on_host(count * size_of::<(&str, u32)>());
        self.code_of.try_reserve(1).map_err(no_room)?;
        self.codes[row] = *self.code_of.entry(spot.field).or_insert_with(|| {
            self.distinct.push(spot);
            next
        });
        Ok(())
    }

    /// Its cells, or `None` if they were meant as numbers.
    pub(super) fn typed(&self, options: &TableOptions) -> Result<Option<Cells>, Fault> {
        let text = |code: usize| unquoted(self.distinct[code].field).trim();
        let is_present = |&code: &usize| !is_absent(text(code), options);
        let present = Vec::from_iter((0..self.distinct.len()).filter(is_present));
        let texts = Vec::from_iter(present.iter().map(|&code| text(code)));
        if texts.is_empty() || are_meant_as_numbers(&texts) {
            return Ok(None);
        }
        if let Some(values) = texts.iter().map(|text| boolean(text)).collect() {
            return self.decoded(ColumnKind::Boolean, &present, values, Values::Booleans).map(Some);
        }
        let times = time::read_all(&texts, options).map_err(|(place, problem)| {
            self.distinct[present[place]].fault(format!("{problem}; {LABELS_HINT}"))
        })?;
        if let Some((kind, values)) = times {
            return self.decoded(kind, &present, values, Values::Times).map(Some);
        }
        if let Some(&spot) = self.distinct.iter().find(|spot| is_garbled(spot.field)) {
            return Err(spot.fault(format!("{}; or {LABELS_HINT}", complaint(spot.field))));
        }
        self.refuse_total()?;
        self.labels(options).map(Some)
    }

    pub(super) fn labels(&self, options: &TableOptions) -> Result<Cells, Fault> {
        let texts = Vec::from_iter(self.distinct.iter().map(|spot| text_of(spot.field)));
        let is_label =
            |text: &str| !is_no_label(text.trim()) && !options.lists_as_missing(text.trim());
        // Among codes such as `EU` and `ZA`, `NA` is North America or Namibia.
        let mut labels = texts.iter().filter(|text| is_label(text)).peekable();
        let has_na = !options.lists_as_missing("NA")
            && labels.peek().is_some()
            && labels.all(|text| text.len() == 2 && text.bytes().all(|it| it.is_ascii_uppercase()));
        let words = texts
            .iter()
            .map(|text| Some(&**text).filter(|&it| is_label(it) || (has_na && it == "NA")));
        Cells::labels(&Vec::from_iter(words), &self.codes)
    }

    /// Refuses a last row that this column calls a total: it would count everything twice.
    fn refuse_total(&self) -> Result<(), Fault> {
        let Some((&last, above)) = self.codes.split_last() else { return Ok(()) };
        let spot = self.distinct[last as usize];
        let text = unquoted(spot.field).trim_end_matches(':');
        if TOTALS.iter().any(|it| it.eq_ignore_ascii_case(text))
            && above.len() > 1
            && !above.contains(&last)
        {
            let problem = format!("{} could be a label, or mark a row of totals", excerpt(text));
            return Err(spot.fault(format!("{problem}; {SKIP_HINT}; or {LABELS_HINT}")));
        }
        Ok(())
    }

    /// The cells, given the `values` of the codes that are `present`.
    fn decoded<T: Copy + Default>(
        &self,
        kind: ColumnKind,
        present: &[usize],
        values: Vec<T>,
        to_values: fn(Vec<T>) -> Values,
    ) -> Result<Cells, Fault> {
        let mut meanings = vec![None; self.distinct.len()];
        present.iter().zip(values).for_each(|(&code, value)| meanings[code] = Some(value));
        Cells::decoded(kind, &meanings, &self.codes, to_values)
    }
}

/// Whether these distinct `texts` are more likely numbers with a fault than labels. A typing slip
/// or a marker such as `ND` must not take a column out of the numbers unnoticed.
fn are_meant_as_numbers(texts: &[&str]) -> bool {
    // `Inf` and `Nan` could as well be names.
    let is_figure = |text: &&str| text.contains(|c: char| c.is_ascii_digit()) && is_amount(text);
    let (numbers, others): (Vec<&str>, Vec<&str>) = texts.iter().copied().partition(is_figure);
    let words = others.iter().filter(|text| !is_missing(text) && !is_amount(text)).count();
    let are_codes = words > MOST_STRAY_WORDS.max(numbers.len() / 10)
        && numbers.iter().all(|text| text.bytes().all(|byte| byte.is_ascii_digit()));
    !numbers.is_empty() && numbers.len() >= words && !are_codes
}
