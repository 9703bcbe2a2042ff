// The Predict tab's row of fields, which edit the query point `q`. ui/features/predict/__init__.py is the other half.

import { html, same } from "./dom.js";
import * as settings from "./settings.js";
import { typedNumber } from "./typing.js";

const LARGEST = 1e150; // as ui/engine/params.py allows

export default function fields(parent) {
  let spec;
  let inputs = [];
  const root = parent.appendChild(html("div", { class: "lab lab-fields" }));

  function cells() {
    const own = settings.chosen().q?.split(",");
    return own?.length === inputs.length ? own : spec.row.split(",");
  }

  function put(feature, cell) {
    const row = cells();
    if (root.inert || row[feature] === cell) return;
    row[feature] = cell;
    settings.move({ q: row.join(",") });
    settings.releaseSlider();
  }

  function numberField(feature) {
    // Text, since a number field would drop the comma from 1,75.
    const attributes = {
      type: "text",
      class: "lab-field",
      autocomplete: "off",
      placeholder: spec.words.missing,
    };
    const input = html("input", attributes);
    input.oninput = () => {
      const value = typedNumber(input.value);
      const isValid = Math.abs(value) <= LARGEST;
      input.setCustomValidity(isValid || !input.value.trim() ? "" : settings.word("number"));
      put(feature, isValid ? String(value) : ""); // so that the answer is never of a number that has gone
    };
    input.onchange = () => input.validity.valid || input.reportValidity();
    return input;
  }

  function categoryField(feature, options) {
    const items = [["", spec.words.missing], ...options].map(([value, text]) =>
      html("option", { value }, text),
    );
    return html(
      "select",
      { class: "lab-menu", onchange: ({ target }) => put(feature, target.value) },
      ...items,
    );
  }

  /** A category that no training row has is not in the menu, but may be in the row. */
  function showCategory(select, cell) {
    if (select.value === cell) return;
    select.value = cell;
    if (select.value === cell) return;
    const name = cell.slice(1).replaceAll("%2C", ",").replaceAll("%25", "%");
    const text = cell.startsWith("~") ? `${name} (${spec.words.unseen})` : spec.words.unseen;
    select.append(html("option", { value: cell, selected: "" }, text));
  }

  /** What was typed stays as it was typed, for as long as it means what the row holds. */
  function showNumber(input, cell) {
    const [typed, held] = [typedNumber(input.value), cell ? Number(cell) : NaN];
    if (Object.is(typed + 0, held + 0) || (!cell && !input.validity.valid)) return;
    input.value = cell && String(Number(held.toPrecision(15)));
    input.setCustomValidity("");
  }

  function show() {
    if (!spec) return;
    // Until the page has caught up, these are the fields of the data that was there before.
    root.inert = settings.wouldLeak(spec.data) || spec.data !== (settings.chosen().data ?? spec.data);
    if (root.inert) return;
    for (const [feature, cell] of cells().entries()) {
      const input = inputs[feature];
      (input.tagName === "SELECT" ? showCategory : showNumber)(input, cell);
    }
  }

  const unlisten = settings.listen(show);
  return {
    update(next) {
      const isNew = !same(spec?.fields, next.fields) || !same(spec.words, next.words);
      spec = next;
      if (isNew) {
        inputs = spec.fields.map(({ options }, feature) =>
          options.length ? categoryField(feature, options) : numberField(feature),
        );
        const labelled = ({ label }, feature) => {
          inputs[feature].setAttribute("aria-label", label);
          return html("label", {}, html("span", { class: "lab-label" }, label), inputs[feature]);
        };
        root.replaceChildren(...spec.fields.map(labelled));
      }
      show();
    },
    remove: unlisten,
  };
}
