jobs: {  }
