// Starts the API reference. The default validator would send the server's address to another site.
const reference = SwaggerUIBundle({ url: "openapi.yaml", dom_id: "#reference", deepLinking: true, validatorUrl: null, onComplete });

// The contract puts the API at the root, but behind a proxy's prefix it lies beside this page.
function onComplete() {
  const servers = [{ url: new URL(".", location.href).href.slice(0, -1) }];
  reference.specActions.updateJsonSpec({ ...reference.specSelectors.specJson().toJS(), servers });
}
