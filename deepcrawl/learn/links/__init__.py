"""The link model: how likely a link is to lead to a new searchable form."""

from deepcrawl.learn.links.model import LinkModel, path_rewards

__all__ = ["LinkModel", "path_rewards"]
