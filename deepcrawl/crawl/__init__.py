"""The Scrapy side: spider, scheduler, downloading and item pipelines."""
