import type { Mask, Projection } from "../model/suite-definition.ts";

/** Masks and projections that any suite may name without defining them. */
export const BUILT_IN_MASKS: Readonly<Record<string, Mask>> = {};

export const BUILT_IN_PROJECTIONS: Readonly<Record<string, Projection>> = {};
