// Joins Streamlit's component hosts to our elements. An element is a module whose default export takes
// its parent and gives { update?(data, host), remove?() }. It is made once, however often Streamlit reruns.

const mounted = new WeakMap();

export async function mount(host) {
  const { parentElement } = host;
  const data = JSON.parse(new TextDecoder().decode(host.data));
  if (!mounted.has(parentElement)) {
    mounted.set(
      parentElement,
      import(`./${data.module}.js`).then((module) => module.default(parentElement)),
    );
  }
  const element = await mounted.get(parentElement);
  element.update?.(data, host);
  return () => {
    // Streamlit also cleans up after a call that a newer one overtook, though the host is still in use.
    if (parentElement.isConnected) return;
    mounted.delete(parentElement);
    element.remove?.();
    parentElement.replaceChildren();
  };
}
