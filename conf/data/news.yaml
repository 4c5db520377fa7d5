name: news
