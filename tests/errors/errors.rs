//! A mistake in `gpu!` is an error at the user's line that says what to do. `TRYBUILD=overwrite` saves new
//! messages.

#[test]
fn mistakes_are_explained() {
    trybuild::TestCases::new().compile_fail("cases/*.rs");
}
