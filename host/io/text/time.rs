//! Dates and times, and which of their spellings a column has.

use chrono::format::{Parsed, StrftimeItems};
use chrono::{NaiveDate, NaiveTime, Timelike};

use super::number::excerpt;
use super::{ColumnKind, Fault, NANOSECONDS_PER_DAY, TableOptions};

const CLEAR_DATES: [&str; 7] =
    ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d %B %Y", "%d-%B-%Y", "%B %d %Y", "%B %d, %Y"];
/// The option `date_format` takes the place of these.
const RIVAL_DATES: [&str; 5] = ["%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y", "%d.%m.%Y"];
/// These leave the century open, so they are recognised but not read.
const SHORT_DATES: [&str; 4] = ["%d/%m/%y", "%m/%d/%y", "%d-%B-%y", "%d.%m.%y"];
const TIMES: [&str; 4] = ["%I:%M:%S%.f %p", "%I:%M %p", "%H:%M:%S%.f", "%H:%M"];
/// How many cells show whether a column was meant to hold dates.
const TELLING_CELLS: usize = 100;

#[derive(Clone, Copy, PartialEq, Eq)]
struct Time {
    nanoseconds: i128,
    kind: ColumnKind,
    has_zone: bool,
}

/// The kind of a column, and the nanoseconds of each of its cells.
type Reading = (ColumnKind, Vec<i128>);

/// Refuses a `date_format` that has more than a date: a time in it would be dropped.
pub(super) fn check_date_format(format: &str) -> Result<(), Fault> {
    let is_of_date = |item: &str| {
        item.trim_start_matches(['-', '_', '0']).starts_with(|it| "YymdejbBhaAFD".contains(it))
    };
    if format.contains('%') && format.split('%').skip(1).all(is_of_date) {
        return Ok(());
    }
    let problem = format!("takes a date alone, such as %d/%m/%Y, and not {format:?}");
    Err(Fault::File(format!("the option `date_format` {problem}")))
}

/// Whether `text` is a date or a time in any spelling.
pub(super) fn is_time(text: &str, options: &TableOptions) -> bool {
    text.contains(|c: char| c.is_ascii_digit())
        && formats(options).chain(SHORT_DATES.map(Some)).any(|it| parse(text, it).is_some())
}

/// The one reading of all `texts`, or `None` if they are not meant as times. An error has the place of its text.
pub(super) fn read_all(
    texts: &[&str],
    options: &TableOptions,
) -> Result<Option<Reading>, (usize, String)> {
    let all_as = |format| texts.iter().map(|text| parse(text, format)).collect::<Option<Vec<_>>>();
    let mut readings = formats(options).filter_map(|format| Some((format, all_as(format)?)));
    let Some((format, times)) = readings.next() else {
        return misfit(texts, options).map_or(Ok(None), Err);
    };
    for (rival, others) in readings.filter(|_| format != options.date_format.as_deref()) {
        if let Some(place) = times.iter().zip(others).position(|(time, other)| *time != other) {
            let (shown, formats) =
                (excerpt(texts[place]), [format, rival].map(Option::unwrap_or_default));
            let problem = format!(
                "{shown} could have the day or the month first; set the option `date_format` to {} or {}",
                formats[0], formats[1]
            );
            return Err((place, problem));
        }
    }
    if let Some(place) = times.iter().position(|time| time.has_zone != times[0].has_zone) {
        let (here, there) = (excerpt(texts[place]), excerpt(texts[0]));
        return Err((place, format!("only one of {here} and {there} has a time zone")));
    }
    let has_times = times.iter().any(|time| time.kind == ColumnKind::DateTime);
    let kind = if has_times { ColumnKind::DateTime } else { times[0].kind };
    Ok(Some((kind, times.iter().map(|time| time.nanoseconds).collect())))
}

/// The first text that keeps a column from being dates, if most are.
fn misfit(texts: &[&str], options: &TableOptions) -> Option<(usize, String)> {
    let telling = &texts[..texts.len().min(TELLING_CELLS)];
    // `1.2.3` is a version.
    let could_be_date = |text: &&&str| text.len() >= "31.01.24".len() || !text.contains('.');
    let fitting = |format| {
        telling.iter().filter(could_be_date).filter(|text| parse(text, format).is_some()).count()
    };
    let dates = formats(options).flatten().chain(SHORT_DATES).rev();
    let (format, count) = dates.map(|it| (it, fitting(Some(it)))).max_by_key(|it| it.1)?;
    if 2 * count < telling.len() {
        return None;
    }
    let (place, problem) = match texts.iter().position(|text| parse(text, Some(format)).is_none()) {
        Some(place) => (place, format!("is not a date of the form {format}, as the others are")),
        None => {
            let fits = |format: &&str| texts.iter().all(|text| parse(text, Some(format)).is_some());
            let formats = Vec::from_iter(SHORT_DATES.into_iter().filter(fits)).join(" or ");
            (0, format!("leaves the century open; set the option `date_format` to {formats}"))
        }
    };
    Some((place, format!("{} {problem}", excerpt(texts[place]))))
}

/// The spellings of a date to try. `None` is for a time of day alone.
fn formats(options: &TableOptions) -> impl DoubleEndedIterator<Item = Option<&str>> {
    let stated = options.date_format.as_deref();
    let rivals = RIVAL_DATES.into_iter().filter(move |_| stated.is_none());
    stated.into_iter().chain(CLEAR_DATES).chain(rivals).map(Some).chain([None])
}

fn parse(text: &str, date_format: Option<&str>) -> Option<Time> {
    let Some(format) = date_format else {
        let (nanoseconds, rest) = time_of_day(text)?;
        let time = Time { nanoseconds, kind: ColumnKind::TimeOfDay, has_zone: false };
        return rest.is_empty().then_some(time);
    };
    let (date, rest) = NaiveDate::parse_and_remainder(text, format).ok()?;
    // `%Y` would take `1.2.3` for a date in the year 1.
    let mut digits = text.as_bytes()[..text.len() - rest.len()].windows(4);
    if format.contains("%Y") && !digits.any(|four| four.iter().all(u8::is_ascii_digit)) {
        return None;
    }
    let midnight = i128::from(date.to_epoch_days()) * NANOSECONDS_PER_DAY;
    if rest.is_empty() {
        return Some(Time { nanoseconds: midnight, kind: ColumnKind::Date, has_zone: false });
    }
    let (time, zone) = time_of_day(rest.strip_prefix(['T', ' ', ','])?)?;
    let offset = match zone.trim_start() {
        "" | "UTC" | "GMT" => 0,
        zone => {
            let mut parsed = Parsed::new();
            chrono::format::parse(&mut parsed, zone, StrftimeItems::new("%#z")).ok()?;
            parsed.to_fixed_offset().ok()?.local_minus_utc()
        }
    };
    let nanoseconds = midnight + time - i128::from(offset) * 1_000_000_000;
    Some(Time { nanoseconds, kind: ColumnKind::DateTime, has_zone: !zone.is_empty() })
}

/// The nanoseconds since midnight that `text` starts with, and the rest of it.
fn time_of_day(text: &str) -> Option<(i128, &str)> {
    let (time, rest) = TIMES.iter().find_map(|it| NaiveTime::parse_and_remainder(text, it).ok())?;
    let seconds = i128::from(time.num_seconds_from_midnight());
    Some((seconds * 1_000_000_000 + i128::from(time.nanosecond()), rest))
}
