"""One named function per asset. Their `deps` are the only declaration of the graph."""

from graphlib import TopologicalSorter

import dagster as dg

from verity_eq_assets.assets import analysis, inputs, outputs, page_tables, presence_tables
from verity_eq_assets.assets.declaration import get_asset_info

_DEFINITIONS = dg.load_assets_from_modules([inputs, page_tables, analysis, presence_tables, outputs])
OBSERVED_INPUTS = [definition for definition in _DEFINITIONS if isinstance(definition, dg.SourceAsset)]
ASSETS = [definition for definition in _DEFINITIONS if isinstance(definition, dg.AssetsDefinition)]

_INFOS = {info.name: info for info in map(get_asset_info, ASSETS)}
_PARENTS_FIRST = TopologicalSorter({name: info.dependencies for name, info in _INFOS.items()}).static_order()
ASSET_INFOS = {name: _INFOS[name] for name in _PARENTS_FIRST if name in _INFOS}
