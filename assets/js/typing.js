// Numbers as people type them.

/** Reads what phones' keyboards and Chinese input give, too. NaN if it is none, or is in doubt, as 1,000 is. */
export function typedNumber(text) {
  const tidy = text
    .normalize("NFKC")
    .replace(/[$€£¥%]/, "")
    .trim()
    .replace(/^(∞|inf)$/i, "Infinity")
    .replace(/[−–—]/g, "-")
    .replace("。", ".")
    .replace(/^-?[1-9]\d{0,2}((,\d{3})+\.\d*|(,\d{3}){2,}|( \d{3})+([.,]\d*)?)$/, (grouped) =>
      grouped.replaceAll(grouped.includes(" ") ? " " : ",", ""),
    )
    .replace(/^(?!-?[1-9]\d{0,2},\d{3}$)(-?\d*),/, "$1.");
  return tidy && !/^0[box]/i.test(tidy) ? Number(tidy) : NaN;
}
