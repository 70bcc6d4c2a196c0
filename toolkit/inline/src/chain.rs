//! Reads the calls inside `gpu!( )`: the arguments, a closure, and what takes its results.

use proc_macro2::Span;
use syn::{Error, Expr, ExprClosure, ExprMethodCall, Ident, Result};

const USAGE: &str = "expected arguments and a closure, as in `gpu!((&x, a).map(|x: f32, a: f32| a * x))`; in place \
                     of `map` there may be `map_into`, `for_each`, `rows` or `rows_into`";

pub struct Chain {
    pub arguments: Vec<Expr>,
    pub closure: ExprClosure,
    pub algorithm: Algorithm,
    /// The method of `Call` that ends it, and what that takes on the host.
    pub end: Ident,
    pub end_arguments: Vec<Expr>,
}

pub enum Algorithm {
    Map,
    Rows { sums: bool },
    Reduce { ending: Ending, is_by_axis: bool, is_by_segment: bool },
    Scan { ending: Ending, is_by_segment: bool },
}

pub enum Ending {
    /// A reduction of the catalogue, `cumsum` or `cumprod`.
    Named(String),
    Own {
        identity: Box<Expr>,
        merge: Box<Expr>,
    },
}

impl Chain {
    pub fn new(mut receiver: Expr) -> Result<Self> {
        let mut calls = Vec::new();
        let first = loop {
            match receiver {
                Expr::Group(group) => receiver = *group.expr,
                Expr::MethodCall(call) if is_first(&call) => break call,
                Expr::MethodCall(call) => {
                    calls.insert(0, (call.method, Vec::from_iter(call.args)));
                    receiver = *call.receiver;
                }
                _ => return Err(Error::new(Span::call_site(), USAGE)),
            }
        };
        let mut rest = first.args.into_iter();
        let closure = match rest.next().map(ungrouped) {
            Some(Expr::Closure(closure)) => closure,
            _ => {
                return Err(Error::new(
                    first.method.span(),
                    "write the closure here, with a type for each parameter",
                ));
            }
        };
        let arguments = match ungrouped(*first.receiver) {
            Expr::Tuple(tuple) => tuple.elems.into_iter().collect(),
            Expr::Paren(one) => vec![*one.expr],
            one => vec![one],
        };
        let (algorithm, end, end_arguments) = end(first.method, rest.collect(), calls)?;
        Ok(Self { arguments, closure, algorithm, end, end_arguments })
    }
}

fn is_first(call: &ExprMethodCall) -> bool {
    ["map", "map_into", "for_each", "rows", "rows_into"].iter().any(|name| call.method == name)
}

/// An expression as it was written, though a `macro_rules` may have wrapped it.
fn ungrouped(expression: Expr) -> Expr {
    if let Expr::Group(group) = expression { ungrouped(*group.expr) } else { expression }
}

fn end(
    first: Ident,
    further: Vec<Expr>,
    mut calls: Vec<(Ident, Vec<Expr>)>,
) -> Result<(Algorithm, Ident, Vec<Expr>)> {
    let is_rows = first == "rows" || first == "rows_into";
    let Some((last, mut arguments)) = calls.pop() else {
        return Ok((
            if is_rows { Algorithm::Rows { sums: false } } else { Algorithm::Map },
            first,
            further,
        ));
    };
    if first == "rows" && last == "sum" && calls.is_empty() && further.is_empty() {
        return Ok((Algorithm::Rows { sums: true }, last, arguments));
    }
    let by = calls.pop_if(|(name, segments)| name == "by" && segments.len() == 1);
    if first != "map" || !further.is_empty() || !calls.is_empty() || last == "by" {
        let why = "after `map` comes one reduction or scan, with or without `.by(&segments)` before it, and after \
                   `rows` only `sum()`; put other calls after `gpu!(..)?`";
        return Err(Error::new(last.span(), why));
    }
    let text = last.to_string();
    let (name, is_by_axis) = match text.strip_suffix("_axis").or(text.strip_suffix("_axis_into")) {
        Some(name) => (name, true),
        None => (text.as_str(), false),
    };
    let (name, last) = match name {
        "min" | "max" => (format!("a{name}"), Ident::new(&format!("a{text}"), last.span())),
        _ => (name.to_owned(), last),
    };
    let is_scan = ["scan", "cumsum", "cumprod"].contains(&name.as_str());
    let ending = if name == "fold" || name == "scan" {
        let (Some(merge), Some(identity)) = (arguments.pop(), arguments.pop()) else {
            return Err(Error::new(
                last.span(),
                format!("`{last}` ends in an identity and a merge: `0, |a, b| a + b`"),
            ));
        };
        Ending::Own { identity: identity.into(), merge: merge.into() }
    } else {
        Ending::Named(name)
    };
    let is_by_segment = by.is_some();
    let algorithm = match is_scan {
        true => Algorithm::Scan { ending, is_by_segment },
        false => Algorithm::Reduce { ending, is_by_axis, is_by_segment },
    };
    Ok((
        algorithm,
        last,
        by.into_iter().flat_map(|(_, segments)| segments).chain(arguments).collect(),
    ))
}
