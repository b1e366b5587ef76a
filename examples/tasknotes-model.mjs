// The package already has a conformance entry, so there is nothing to adapt.
export { execute, metadata } from "@tasknotes/model/conformance";
