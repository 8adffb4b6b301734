include "all_different.mzn";

% FlatZinc numbers every array from 1, so the first node's number goes with it.
predicate puzzlebench_circuit(array[int] of var int: x, int: first);
predicate fzn_circuit(array[int] of var int: x) =
    if length(x) = 0 then true else puzzlebench_circuit(x, min(index_set(x))) endif;
