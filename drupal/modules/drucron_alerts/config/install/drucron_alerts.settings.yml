mail: ''
url: ''
