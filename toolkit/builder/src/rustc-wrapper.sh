#!/bin/sh
# A kernel crate for rust-cuda is also a `cdylib`, which would need a panic handler and a linker for the GPU. Cargo has no
# way to build only the other kind.
case " $* " in
*" --print"*) ;;
*)
    for argument do
        shift
        [ "$argument" = cdylib ] && argument=rlib
        set -- "$@" "$argument"
    done
    ;;
esac
exec ${WARPMAT_OUTER_WRAPPER:+"$WARPMAT_OUTER_WRAPPER"} "$@"
