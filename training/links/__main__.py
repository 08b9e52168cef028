from deepcrawl.learn.links.model import SHIPPED
from training.links.examples import page_examples, site_examples
from training.links.fit import fit
from training.links.sites import saved_sites, walk

examples = [example for site in saved_sites() for example in site_examples(walk(site))]
examples += page_examples()
SHIPPED.write_bytes(fit(examples).to_bytes())
print(f"{SHIPPED.name}: {len(examples)} links, {sum(e.reward > 0 for e in examples)} rewarded")
