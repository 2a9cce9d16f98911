-- A small made-up shop, for docs/getting-started.md.
create table categories (id int primary key, parent_id int references categories, name text not null);
create table products (id int primary key, category_id int not null references categories, name text not null);
create table sales (id bigint primary key, product_id int not null references products, amount numeric(10, 2) not null);

insert into categories values (1, null, 'Home'), (2, null, 'Garden'), (10, 1, 'Kitchen'), (11, 1, 'Lighting'), (20, 2, 'Tools');
insert into products values (100, 10, 'Kettle'), (101, 11, 'Lantern'), (102, 20, 'Spade');
insert into sales select n, 100 + n % 3, 10 * (1 + n % 3) from generate_series(1, 3000) n;
