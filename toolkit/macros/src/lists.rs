//! The lists that generic arguments are drawn from: `for (A, B) in [(a, b), ...]`.

use std::collections::BTreeMap;

use syn::parse::{Parse, ParseStream};
use syn::{Error, GenericArgument, Ident, Result, Token, bracketed, parenthesized, token};

type Rows = Vec<Vec<GenericArgument>>;
/// Lists that have been given names.
pub type Sets = BTreeMap<Ident, Rows>;
/// An argument for each parameter.
pub type Bindings<'a> = BTreeMap<&'a Ident, &'a GenericArgument>;

pub struct List {
    pub names: Vec<Ident>,
    rows: Rows,
}

impl List {
    /// Reads what follows `for`.
    pub fn parse(input: ParseStream<'_>, sets: &Sets) -> Result<Self> {
        let is_tuple = input.peek(token::Paren);
        let names = parse_row(input, is_tuple)?;
        input.parse::<Token![in]>()?;
        let rows = match input.parse::<Option<Ident>>()? {
            None => parse_rows(input, names.len(), is_tuple)?,
            Some(set) => {
                let unknown = || Error::new(set.span(), "expected a list in square brackets");
                sets.get(&set).ok_or_else(unknown)?.clone()
            }
        };
        Ok(Self { names, rows })
    }
}

pub fn parse_rows(input: ParseStream<'_>, len: usize, is_tuple: bool) -> Result<Rows> {
    let (content, mut rows);
    bracketed!(content in input);
    rows = Vec::new();
    while !content.is_empty() {
        let (start, row) = (content.span(), parse_row(&content, is_tuple)?);
        if row.len() != len {
            return Err(Error::new(start, format!("expected {len} arguments")));
        }
        rows.push(row);
        if !content.is_empty() {
            content.parse::<Token![,]>()?;
        }
    }
    Ok(rows)
}

fn parse_row<T: Parse>(input: ParseStream<'_>, is_tuple: bool) -> Result<Vec<T>> {
    if !is_tuple {
        return Ok(vec![input.parse()?]);
    }
    let row;
    parenthesized!(row in input);
    Ok(row.parse_terminated(T::parse, Token![,])?.into_iter().collect())
}

/// Every way to take one row of each list.
pub fn combinations(lists: &[List]) -> Vec<Bindings<'_>> {
    let mut all = vec![Bindings::new()];
    for list in lists {
        let mut extended = Vec::new();
        for bound in &all {
            let with = |row| bound.clone().into_iter().chain(list.names.iter().zip(row)).collect();
            extended.extend(list.rows.iter().map(with));
        }
        all = extended;
    }
    all
}
