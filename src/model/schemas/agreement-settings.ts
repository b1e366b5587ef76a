/** The keys of a suite file that `agree` reads. */
export const agreementSettings = {};
