#!/bin/sh
# Stands in for rustc in the nested build, and mends the arguments that cargo has no setting for.

root=/dev/null

# Up to Rust 1.95 a feature may be turned on only once, and a crate from rust-cuda may turn on ours itself.
features_to_add() {
    code=$(sed 's://.*::' "$root" | tr -d '[:space:]')
    for feature in $(echo "${1#*\(}" | tr ',)' '  '); do
        printf %s "$code" | grep -Eq "feature\(([a-z0-9_]+,)*$feature[,)]" || printf '%s,' "$feature"
    done
}

case " $* " in
*" --print"*) ;;
*)
    for argument do
        shift
        case $argument in
        # A kernel crate for rust-cuda is also one, which would need a panic handler and a linker for the GPU.
        cdylib) argument=rlib ;;
        # From a user's profile, which outranks ours where it names a package. `release(false)` spells its own with `-C`.
        debug-assertions=on | overflow-checks=on) argument=${argument%on}off ;;
        "-Zcrate-attr=feature("*) argument="-Zcrate-attr=feature($(features_to_add "$argument"))" ;;
        -*) ;;
        *.rs) root=$argument ;;
        esac
        set -- "$@" "$argument"
    done
    ;;
esac
exec ${WARPMAT_OUTER_WRAPPER:+"$WARPMAT_OUTER_WRAPPER"} "$@"
