// Who is looking, and at which head.

import { call } from "./api.js";

export const state = { caller: null, heads: [], head: null };

export const may = (operation) => state.caller.operations.includes(operation);

/** Calls an operation on the head that is being looked at. */
export const onHead = (operation, given) => call(operation, given, state.head);

export const headNamed = (name) => state.heads.find((head) => head.name === name);

/** The head's name in a label such as `main@v4`. */
export const headOf = (version) => version.slice(0, version.lastIndexOf("@"));
