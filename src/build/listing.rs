//! The paths that a kustomization lists, and what each is for.

use crate::krm::kustomization::{elements, field};
use crate::secrets::Scope;
use crate::tree::Node;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ListedAs {
    /// A file of resources or of configs, or the directory of a kustomization.
    Inclusion,
    /// The `target` beside it may tell whether it is for a Secret.
    Patch(Scope),
    /// Replacements, or field specs.
    Settings,
    Env {
        is_secret: bool,
    },
    /// Its whole text becomes a value.
    Text {
        is_secret: bool,
    },
}

impl ListedAs {
    pub fn is_secret(self) -> bool {
        matches!(self, Self::Env { is_secret: true } | Self::Text { is_secret: true })
    }
}

/// `root` is a kustomization, or the config of a built-in generator or transformer.
pub fn paths(root: &Node) -> impl Iterator<Item = (ListedAs, &str)> {
    let list = |key| elements(root, key).iter();
    let kind = root.text_of("kind").unwrap_or_default();
    let itself = |of: &str| (kind == of).then_some(root);
    let included = ["resources", "bases", "components", "generators", "transformers"]
        .into_iter()
        .flat_map(list);
    let entries = list("patches").chain(list("patchesJson6902"));
    let entries =
        entries.chain(itself("PatchTransformer")).chain(itself("PatchJson6902Transformer"));
    let bare = list("patchesStrategicMerge").chain(list("paths")).map(|it| (it, it));
    let patches = entries.filter_map(|it| Some((it, field(it, "path")?))).chain(bare);
    let settings =
        list("replacements").filter_map(|it| field(it, "path")).chain(list("configurations"));
    let lines = (included.map(|it| (ListedAs::Inclusion, it)))
        .chain(patches.map(|(entry, it)| (ListedAs::Patch(Scope::of_patch(entry)), it)))
        .chain(settings.map(|it| (ListedAs::Settings, it)));
    let public =
        list("configMapGenerator").chain(itself("ConfigMapGenerator")).map(|it| (it, false));
    let secret = list("secretGenerator").chain(itself("SecretGenerator")).map(|it| (it, true));
    let lines = lines
        .filter(|(_, it)| !is_inline(it))
        .filter_map(|(purpose, it)| Some((purpose, it.text()?)));
    lines.chain(
        public.chain(secret).flat_map(|(generator, is_secret)| of_generator(generator, is_secret)),
    )
}

fn of_generator(generator: &Node, is_secret: bool) -> impl Iterator<Item = (ListedAs, &str)> {
    let envs =
        elements(generator, "envs").iter().chain(field(generator, "env")).filter_map(Node::text);
    // An element may start with the key that the file gets, as in `key=path`.
    let files = elements(generator, "files").iter().filter_map(|it| it.text()?.rsplit('=').next());
    envs.map(move |it| (ListedAs::Env { is_secret }, it))
        .chain(files.map(move |it| (ListedAs::Text { is_secret }, it)))
}

/// Whether an element of a list of paths is a document instead. A path has no line break and no `: `.
pub fn is_inline(line: &Node) -> bool {
    line.text()
        .is_none_or(|text| text.contains('\n') || text.contains(": ") || text.starts_with('{'))
}
