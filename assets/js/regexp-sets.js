// Streamlit builds regular expressions with the `v` flag, which Windows 7's browsers and iOS 16 lack, and
// core-js does not add. They mean the same under `u`, once set subtraction is written as a lookahead.

{
  const SUBTRACTION = /\[([^[\]]+)--([^[\]]+)\]/;
  const lookahead = (_, kept, removed) => `(?:(?!${removed.replace("\\-", "-")})${kept})`;

  const translated = ([source, flags]) => {
    if (!flags?.includes("v")) return [source, flags];
    while (SUBTRACTION.test(source)) source = source.replace(SUBTRACTION, lookahead);
    return [source, flags.replace("v", "u")];
  };

  window.RegExp = new Proxy(RegExp, {
    apply: (original, _, given) => original(...translated(given)),
    construct: (original, given, subclass) => Reflect.construct(original, translated(given), subclass),
  });
}
