// Small functions that JavaScript lacks.

export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

export const sleep = (ms) => new Promise((resume) => setTimeout(resume, ms));
