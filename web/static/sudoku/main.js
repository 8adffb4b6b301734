export function start(main) {}
