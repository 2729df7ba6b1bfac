// Without this feature the first dependency that is loaded would crash, with no word of the cause.
if (!process.features.require_module) {
  console.error(`blotter: Node ${process.versions.node} cannot run it. Use Node 24, or the latest 20 or 22.`);
  process.exit(1);
}
